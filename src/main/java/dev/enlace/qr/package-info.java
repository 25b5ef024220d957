/** QR codes as PNG and SVG. */
@NullMarked
package dev.enlace.qr;

import org.jspecify.annotations.NullMarked;
