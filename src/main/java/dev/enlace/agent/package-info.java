/** Who is asking: the address behind any proxies, and the kind of program. */
@NullMarked
package dev.enlace.agent;

import org.jspecify.annotations.NullMarked;
