/** Connections to Postgres, the bounds on waiting for it, and the embedded server. */
@NullMarked
package dev.enlace.postgres;

import org.jspecify.annotations.NullMarked;
