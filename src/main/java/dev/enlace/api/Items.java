package dev.enlace.api;

import java.util.List;

/** A whole list. */
record Items<T>(List<T> items) {}
