/** Who is calling, and whether they may. None of it is on the redirect path. */
@NullMarked
package dev.enlace.access;

import org.jspecify.annotations.NullMarked;
