package dev.enlace.problem;

import java.io.IOException;
import java.util.concurrent.Semaphore;

/** Bounds how many heavy requests of one kind a node runs at once. One more gets a 429. */
public final class Turns {
  private final Semaphore free;
  private final String refusal;

  /** Work that reads or writes a request's body. */
  public interface Work<T> {
    T run() throws IOException;
  }

  public Turns(int most, String what) {
    this.free = new Semaphore(most);
    this.refusal =
        "This node is running " + most + " " + what + " already. Try again when one has ended.";
  }

  public <T> T take(Work<T> work) throws IOException {
    if (!free.tryAcquire()) {
      throw Problem.rateLimited(refusal, 2);
    }
    try {
      return work.run();
    } finally {
      free.release();
    }
  }
}
