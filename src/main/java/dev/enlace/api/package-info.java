/** The front end for programs. See docs/api.md. */
@NullMarked
package dev.enlace.api;

import org.jspecify.annotations.NullMarked;
