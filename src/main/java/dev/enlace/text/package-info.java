/** Checks of the text and times that clients give. */
@NullMarked
package dev.enlace.text;

import org.jspecify.annotations.NullMarked;
