package dev.enlace.platform.limit;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Whether the calling thread may wait for a store. An I/O thread may not: its work ends with {@link
 * Needed}, and begins again later.
 *
 * @param finished what an earlier try of the same work has waited for
 */
public record Waits(boolean allowed, @Nullable Pending finished) {
  public static final Waits ALLOWED = new Waits(true, null);
  public static final Waits FORBIDDEN = new Waits(false, null);

  /** Something that another thread is fetching. */
  public interface Pending {
    CompletableFuture<?> result();
  }

  /** Ends work that cannot go on without waiting. */
  @SuppressWarnings("serial") // It never leaves the process.
  public static final class Needed extends RuntimeException {
    private final @Nullable Pending pending;

    private Needed(@Nullable Pending pending) {
      super(null, null, false, false);
      this.pending = pending;
    }

    /** What the work lacks, or null if it needs a thread that may wait. */
    public @Nullable Pending pending() {
      return pending;
    }
  }

  /** For the next try, which may not wait either. */
  public static Waits after(Pending finished) {
    return new Waits(false, finished);
  }

  /** Call before anything that may wait, while nothing has been changed or counted yet. */
  public void require() {
    requireFor(null);
  }

  /** As {@link #require}, for a wait that needs no thread. */
  public void requireFor(@Nullable Pending pending) {
    if (!allowed) {
      throw new Needed(pending);
    }
  }
}
