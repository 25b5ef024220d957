/** The optional shared Redis, behind a circuit breaker. */
@NullMarked
package dev.enlace.redis;

import org.jspecify.annotations.NullMarked;
