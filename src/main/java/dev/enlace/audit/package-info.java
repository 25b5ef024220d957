/** The log of who did what, to everything but links. */
@NullMarked
package dev.enlace.audit;

import org.jspecify.annotations.NullMarked;
