/** The operator's commands. */
@NullMarked
package dev.enlace.cli;

import org.jspecify.annotations.NullMarked;
