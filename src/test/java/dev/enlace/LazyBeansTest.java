package dev.enlace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.enlace.support.Database;
import dev.enlace.support.Node;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.context.support.GenericApplicationContext;

@Tag("slow")
class LazyBeansTest {
  /** A type that nothing has asked Spring for. */
  private interface Unheard {}

  @Test
  void aLookupByTypeDoesNotWaitForABeanThatIsBeingMade() throws Exception {
    try (Node node = Node.start(Database.create())) {
      var context = (GenericApplicationContext) node.context();
      var begun = new CompletableFuture<Boolean>();
      var finish = new CompletableFuture<String>();
      context.registerBean(
          "slow",
          String.class,
          () -> {
            begun.complete(true);
            return finish.join();
          });
      var making = CompletableFuture.supplyAsync(() -> context.getBean("slow"));
      begun.join();
      try {
        assertThat(CompletableFuture.supplyAsync(() -> context.getBeanNamesForType(Unheard.class)))
            .succeedsWithin(Duration.ofSeconds(10));
      } finally {
        finish.complete("made");
        making.join();
      }
    }
  }
}
