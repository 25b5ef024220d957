/** The API's routes for running the service: people, keys, domains, blocks and webhooks. */
@NullMarked
package dev.enlace.http.api.admin;

import org.jspecify.annotations.NullMarked;
