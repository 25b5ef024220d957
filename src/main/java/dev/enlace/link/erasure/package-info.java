/** Erasing many links in the background. See docs/using/erasing.md. */
@NullMarked
package dev.enlace.link.erasure;

import org.jspecify.annotations.NullMarked;
