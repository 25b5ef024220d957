package dev.enlace.click;

/** Where a node sends its clicks. */
interface ClickSink {
  /** Returns once the batch is safe, and throws if that is not known. */
  void accept(Batch batch);

  /** Whether other programs read the batches, and so should see the links' own labels. */
  default boolean isPublic() {
    return false;
  }
}
