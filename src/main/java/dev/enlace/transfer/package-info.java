/** Files in and out: imports, exports and downloads. */
@NullMarked
package dev.enlace.transfer;

import org.jspecify.annotations.NullMarked;
