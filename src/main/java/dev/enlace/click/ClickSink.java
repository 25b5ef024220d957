package dev.enlace.click;

/** Where a node sends its clicks. */
interface ClickSink {
  /** Returns once the batch is safe, and throws if that is not known. */
  void accept(Batch batch);
}
