/** Who is acting, and what their role allows. */
@NullMarked
package dev.enlace.account;

import org.jspecify.annotations.NullMarked;
