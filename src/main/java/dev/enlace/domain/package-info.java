/** The addresses at which short links live. */
@NullMarked
package dev.enlace.domain;

import org.jspecify.annotations.NullMarked;
