/** Rollups of clicks, and the reports made from them. See docs/analytics.md. */
@NullMarked
package dev.enlace.analytics;

import org.jspecify.annotations.NullMarked;
