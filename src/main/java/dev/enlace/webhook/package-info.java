/** Managing webhooks, and delivering their events. */
@NullMarked
package dev.enlace.webhook;

import org.jspecify.annotations.NullMarked;
