/** The errors that clients are told about. */
@NullMarked
package dev.enlace.problem;

import org.jspecify.annotations.NullMarked;
