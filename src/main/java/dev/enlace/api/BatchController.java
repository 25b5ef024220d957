package dev.enlace.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.enlace.account.Actor;
import dev.enlace.limit.ConcurrencyLimit;
import dev.enlace.limit.MemoryBudget;
import dev.enlace.limit.WholeBody;
import dev.enlace.link.Creation;
import dev.enlace.link.LinkBatches;
import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.ArraySchema;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.io.InputStream;
import java.util.List;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@RestController
@Tag(name = "Links")
class BatchController {
  private static final int MOST_ITEMS = 1000;
  private static final int MOST_BYTES = 10 << 20;

  /** Its text is held as it was sent, as it is stored, and in the statement that stores it. */
  private static final int COPIES = 4;

  /** The tree of a thousand items, their links and their answers, apart from their text. */
  private static final int MOST_OVERHEAD_BYTES = 8 << 20;

  /** A small body of many tokens would make a large tree. */
  private static final JsonMapper BOUNDED =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxDocumentLength(MOST_BYTES)
                          .maxTokenCount(100L * MOST_ITEMS)
                          .build())
                  .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                  .build())
          .build();

  /** {@code status} is what POST /urls would have answered. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  record BatchItem(int status, @Nullable LinkJson link, Problem.@Nullable Body problem) {}

  record BatchAnswer(long created, long rejected, List<BatchItem> items) {}

  private final LinkBatches batches;
  private final LinkAnswers answers;
  private final LinkRequests requests;
  private final MemoryBudget memory;
  private final ConcurrencyLimit limit = ConcurrencyLimit.of(4, "batches");

  BatchController(
      LinkBatches batches, LinkAnswers answers, LinkRequests requests, MemoryBudget memory) {
    this.memory = memory;
    this.batches = batches;
    this.answers = answers;
    this.requests = requests;
  }

  @PostMapping(
      path = "/api/batch",
      consumes = MediaType.APPLICATION_JSON_VALUE,
      produces = MediaType.APPLICATION_JSON_VALUE)
  @Operation(
      summary = "Create up to 1,000 links, with a result for each",
      requestBody =
          @io.swagger.v3.oas.annotations.parameters.RequestBody(
              content =
                  @Content(
                      array =
                          @ArraySchema(
                              schema = @Schema(implementation = LinkRequests.NewLinkJson.class)))))
  BatchAnswer createBatch(
      @AuthenticationPrincipal Actor actor,
      @RequestHeader(name = "Idempotency-Key", required = false) @Nullable String idempotencyKey,
      InputStream body,
      HttpServletRequest request) {
    actor.requireEditor();
    long length = request.getContentLengthLong();
    if (length > MOST_BYTES) {
      throw tooLarge();
    }
    reserveFor(length);
    List<BatchItem> items =
        limit
            .run(
                () ->
                    batches.create(
                        actor,
                        read(reserving(new WholeBody(body))),
                        requests::newLink,
                        idempotencyKey))
            .stream()
            .map(this::item)
            .toList();
    return new BatchAnswer(
        items.stream().filter(item -> item.status() == 201).count(),
        items.stream().filter(item -> item.problem() != null).count(),
        items);
  }

  private void reserveFor(long length) {
    memory.reserve(COPIES * length + Math.min(MOST_OVERHEAD_BYTES, 40 * length));
  }

  /** For a body that did not announce its length. */
  private InputStream reserving(InputStream body) {
    return new ProxyInputStream(body) {
      private long length;

      @Override
      protected void afterRead(int count) {
        length += count;
        reserveFor(length);
      }
    };
  }

  private static List<JsonNode> read(InputStream body) {
    JsonNode root;
    try {
      root = BOUNDED.readTree(body);
    } catch (StreamConstraintsException e) {
      throw tooLarge();
    } catch (JacksonException e) {
      throw JsonProblems.of(e);
    }
    JsonNode list = root.isObject() && root.size() == 1 ? root.path("items") : root;
    if (!list.isArray()) {
      throw new Problem(
          ErrorCode.INVALID_JSON,
          "The body must be a JSON list of links, bare or as {\"items\": [...]}.");
    }
    if (list.size() > MOST_ITEMS) {
      throw tooLarge();
    }
    return list.valueStream().toList();
  }

  private BatchItem item(LinkBatches.Result result) {
    Creation creation = result.creation();
    if (creation != null) {
      return new BatchItem(creation.reused() ? 200 : 201, answers.json(creation.link()), null);
    }
    Problem.Body problem = requireNonNull(result.problem()).body();
    return new BatchItem(problem.status(), null, problem);
  }

  private static Problem tooLarge() {
    return new Problem(
        ErrorCode.BODY_TOO_LARGE,
        "A batch holds at most "
            + MOST_ITEMS
            + " links in 10 MB. Split it, or use POST /api/imports.");
  }
}
