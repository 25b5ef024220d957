/** The front end for visitors. */
@NullMarked
package dev.enlace.redirect;

import org.jspecify.annotations.NullMarked;
