/** Links and their rules. Only records leave this package. */
@NullMarked
package dev.enlace.link;

import org.jspecify.annotations.NullMarked;
