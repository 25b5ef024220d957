/** The web server: connections, their deadlines and bounds, and the threads that requests get. */
@NullMarked
package dev.enlace.server;

import org.jspecify.annotations.NullMarked;
