package dev.enlace.link.code;

import dev.enlace.platform.problem.ErrorCode;
import dev.enlace.platform.problem.Problem;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.springframework.stereotype.Component;

/**
 * Chooses the 7-character codes of new links. It offers only codes that were free when it looked;
 * the caller's insert has the last word, and after a collision the caller asks again.
 */
@Component
public class IdGenerator {
  /** How often a caller should try before it gives up with {@link #noFreeCode}. */
  public static final int MAX_ATTEMPTS = 10;

  private final Strategy strategy;
  private final TakenCodes taken;
  private final SecureRandom random = new SecureRandom();
  private final CodePool pool;
  private final CodePool unguessable;

  IdGenerator(CodeSettings settings, BlockCounter counter, TakenCodes taken) {
    this.strategy = settings.strategy();
    this.taken = taken;
    Supplier<LongStream> drawn = () -> random.longs(BlockCounter.BLOCK, 0, Base62.COUNT_OF_SEVEN);
    IntFunction<Optional<LongStream>> counted =
        switch (strategy) {
          case COUNTER -> counter::reserve;
          case PERMUTED ->
              blocks ->
                  counter
                      .reserve(blocks)
                      .map(
                          block ->
                              block.map(
                                  new Permutation(
                                      counter.permutationKey(), Base62.COUNT_OF_SEVEN)));
          case RANDOM, HASH -> blocks -> Optional.empty();
        };
    this.unguessable = new CodePool(blocks -> codes(drawn.get()), taken);
    // A burst that outruns the counter's horizon gets random codes, and does not wait.
    this.pool = new CodePool(blocks -> codes(counted.apply(blocks).orElseGet(drawn)), taken);
  }

  /** A code for the destination. The first attempt is number 0. */
  public String next(String destination, int attempt) {
    return strategy == Strategy.HASH ? hashed(destination, attempt) : pool.take(attempt);
  }

  /** Has a block of codes ready, so that the next creation need not wait for one. */
  public void prepare() {
    pool.fill();
  }

  /** A random code, whatever the strategy. */
  public String nextUnguessable(int attempt) {
    return unguessable.take(attempt);
  }

  /**
   * A random code in lower case, for a domain that ignores case: the counter would offer long runs
   * that differ by case alone. One that must not be guessed is longer, to make up for fewer digits.
   */
  public String nextInLowerCase(boolean unguessable) {
    String code;
    do {
      code =
          random
              .ints(unguessable ? 9 : 7, 0, 36)
              .mapToObj(digit -> Integer.toString(digit, 36))
              .collect(Collectors.joining());
    } while (Codes.isReserved(code));
    return code;
  }

  /** Whether a repeated request should get its first link unless it says otherwise. */
  public boolean reusesByDefault() {
    return strategy == Strategy.HASH;
  }

  public static Problem noFreeCode() {
    return new Problem(
        ErrorCode.CODES_EXHAUSTED, "No free code was found. Try again, or give a custom_alias.");
  }

  /** The salt is random, so the thousandth link to one URL costs no more than the second. */
  private String hashed(String destination, int attempt) {
    for (int tries = attempt; tries < attempt + MAX_ATTEMPTS; tries++) {
      String salted = tries == 0 ? destination : destination + " " + random.nextLong();
      String code = Base62.sevenDigits(ByteBuffer.wrap(DigestUtils.sha256(salted)).getLong());
      if (!Codes.isReserved(code) && taken.takenAmong(List.of(code)).isEmpty()) {
        return code;
      }
    }
    throw noFreeCode();
  }

  private static List<String> codes(LongStream numbers) {
    return numbers.mapToObj(Base62::sevenDigits).toList();
  }
}
