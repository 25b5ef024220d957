package dev.enlace.link.code;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.enlace.platform.problem.ErrorCode;
import dev.enlace.platform.problem.Problem;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.springframework.stereotype.Component;

/**
 * Chooses the codes of new links: 7 characters by the strategy, or at random in a chosen style. It
 * offers only codes that were free when it looked; the caller's insert has the last word, and after
 * a collision the caller asks again.
 */
@Component
public class IdGenerator {
  /** How often a caller should try before it gives up with {@link #noFreeCode}. */
  public static final int MAX_ATTEMPTS = 10;

  /** Codes of a style are drawn so many at a time. */
  private static final int STYLED_BLOCK = 250;

  private static final int MAX_STYLED_POOLS = 100;

  /** So many are tried to learn how crowded a length is. */
  private static final int SAMPLE = 64;

  private record StyleOn(int domainId, CodeStyle style) {}

  private final Strategy strategy;
  private final TakenCodes taken;
  private final SecureRandom random = new SecureRandom();
  private final CodePool pool;
  private final CodePool unguessable;

  private final Cache<StyleOn, CodePool> styled =
      Caffeine.newBuilder().maximumSize(MAX_STYLED_POOLS).executor(Runnable::run).build();
  private final Counter lengthened;

  IdGenerator(CodeSettings settings, BlockCounter counter, TakenCodes taken, MeterRegistry meters) {
    this.lengthened = meters.counter("enlace.codes.lengthened");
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
    this.unguessable = new CodePool(blocks -> codes(drawn.get()), taken::takenAmong);
    // A burst that outruns the counter's horizon gets random codes, and does not wait.
    this.pool =
        new CodePool(blocks -> codes(counted.apply(blocks).orElseGet(drawn)), taken::takenAmong);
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

  /** A random code of the style, or a longer one if the domain has few of those left. */
  public String nextIn(CodeStyle style, int domainId, int attempt) {
    String code = styled.get(new StyleOn(domainId, style), this::poolOf).take(attempt);
    if (code.length() > style.length()) {
      lengthened.increment();
    }
    return code;
  }

  /** The style itself, or the next longer one of which about half or more is free. */
  public CodeStyle withRoom(CodeStyle style, int domainId) {
    CodeStyle roomy = style;
    while (taken.takenOn(domainId, draw(roomy, SAMPLE)).size() > SAMPLE / 2) {
      roomy = roomy.longer();
    }
    return roomy;
  }

  private CodePool poolOf(StyleOn kind) {
    return new CodePool(
        blocks -> draw(withRoom(kind.style(), kind.domainId()), STYLED_BLOCK),
        codes -> taken.takenOn(kind.domainId(), codes));
  }

  private List<String> draw(CodeStyle style, int count) {
    return Stream.generate(() -> style.draw(random)).distinct().limit(count).toList();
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
      if (Codes.mayBeGenerated(code) && taken.takenAmong(List.of(code)).isEmpty()) {
        return code;
      }
    }
    throw noFreeCode();
  }

  private static List<String> codes(LongStream numbers) {
    return numbers.mapToObj(Base62::sevenDigits).toList();
  }
}
