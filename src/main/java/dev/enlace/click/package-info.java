/** Counting clicks off the request path. */
@NullMarked
package dev.enlace.click;

import org.jspecify.annotations.NullMarked;
