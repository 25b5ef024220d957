/** Changes to many links at once: chosen ones, or all that have a tag. */
@NullMarked
package dev.enlace.bulk;

import org.jspecify.annotations.NullMarked;
