/** What a valid destination is. See docs/destinations.md. */
@NullMarked
package dev.enlace.destination;

import org.jspecify.annotations.NullMarked;
