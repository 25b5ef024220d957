/** Errors: those answered to clients, and those that stop the start. */
@NullMarked
package dev.enlace.problem;

import org.jspecify.annotations.NullMarked;
