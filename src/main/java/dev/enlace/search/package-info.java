/** Lists of links, and their queries. */
@NullMarked
package dev.enlace.search;

import org.jspecify.annotations.NullMarked;
