/** The Postgres inside the jar, and the data directory. See docs/embedded-postgres.md. */
@NullMarked
package dev.enlace.embedded;

import org.jspecify.annotations.NullMarked;
