/** Connections to Postgres, their limits, and what their failures mean. */
@NullMarked
package dev.enlace.postgres;

import org.jspecify.annotations.NullMarked;
