package dev.enlace.link.code;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.enlace.platform.problem.Problem;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.IntFunction;

/**
 * Codes that this node may hand out, checked against the database a block at a time.
 *
 * <p>The request that finds the pool empty refills it while others wait. A block in which nothing
 * is free means a long occupied run, so each further try asks the source to skip twice as far.
 */
final class CodePool {
  private static final int MAX_TRIES = 40;
  private static final int COLLISIONS_IN_A_SHARED_BLOCK = 3;
  private static final int MAX_SKIP = 1 << 18;
  private static final int MAX_WAIT_SECONDS = 3;

  /** Gives one block of candidates, the last of the given number of blocks. */
  private final IntFunction<List<String>> source;

  private final Function<Collection<String>, Set<String>> taken;
  private final ReentrantLock lock = new ReentrantLock();
  private final Deque<String> free = new ArrayDeque<>();

  CodePool(IntFunction<List<String>> source, Function<Collection<String>, Set<String>> taken) {
    this.source = source;
    this.taken = taken;
  }

  /**
   * After a collision, it first drops the codes that were taken since they were checked. After
   * several, another node is walking the same block, as after a restore, so it leaves that block.
   */
  String take(int collisions) {
    acquire();
    try {
      if (collisions >= COLLISIONS_IN_A_SHARED_BLOCK) {
        free.clear();
      } else if (collisions > 0) {
        free.removeAll(taken.apply(free));
      }
      refillIfEmpty();
      return free.remove();
    } finally {
      lock.unlock();
    }
  }

  void fill() {
    acquire();
    try {
      refillIfEmpty();
    } finally {
      lock.unlock();
    }
  }

  private void refillIfEmpty() {
    for (int tries = 0, blocks = 1;
        free.isEmpty();
        tries++, blocks = Math.min(2 * blocks, MAX_SKIP)) {
      if (tries == MAX_TRIES) {
        throw IdGenerator.noFreeCode();
      }
      List<String> candidates = source.apply(blocks);
      Set<String> used = taken.apply(candidates);
      candidates.stream()
          .filter(code -> !used.contains(code) && Codes.mayBeGenerated(code))
          .forEach(free::add);
    }
  }

  private void acquire() {
    try {
      if (lock.tryLock(MAX_WAIT_SECONDS, SECONDS)) {
        return;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw Problem.unavailable();
  }
}
