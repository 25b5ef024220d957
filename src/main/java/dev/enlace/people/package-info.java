/** Managing accounts and teams, and signing in. */
@NullMarked
package dev.enlace.people;

import org.jspecify.annotations.NullMarked;
