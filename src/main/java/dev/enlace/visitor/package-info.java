/** A visit as a value, and who is behind it: address, country and kind of program. */
@NullMarked
package dev.enlace.visitor;

import org.jspecify.annotations.NullMarked;
