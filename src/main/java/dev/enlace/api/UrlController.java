package dev.enlace.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.enlace.domain.BaseUrl;
import dev.enlace.link.Creation;
import dev.enlace.link.LinkService;
import dev.enlace.link.LinkView;
import dev.enlace.link.NewLink;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Instant;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.util.UriUtils;

@RestController
@RequestMapping("/urls")
@Tag(name = "Links")
class UrlController {
  private final LinkService links;
  private final BaseUrl base;

  record Stats(String shortCode, long clicks, Instant createdAt) {}

  UrlController(LinkService links, BaseUrl base) {
    this.links = links;
    this.base = base;
  }

  @PostMapping(
      consumes = MediaType.APPLICATION_JSON_VALUE,
      produces = MediaType.APPLICATION_JSON_VALUE)
  @Operation(summary = "Create a link")
  @ApiResponse(responseCode = "201", description = "A new link")
  @ApiResponse(responseCode = "200", description = "A live link, handed out again")
  ResponseEntity<LinkJson> create(@RequestBody NewLink request) {
    Creation creation = links.create(request);
    return ResponseEntity.status(creation.reused() ? HttpStatus.OK : HttpStatus.CREATED)
        .header(
            HttpHeaders.LOCATION,
            base.path()
                + "/urls/"
                + UriUtils.encodePathSegment(creation.link().key().code(), UTF_8))
        .body(LinkJson.of(creation.link(), base));
  }

  @GetMapping("/{code}/stats")
  @Operation(summary = "Read a link's click total")
  Stats stats(@PathVariable String code) {
    LinkView link = links.get(code);
    return new Stats(link.key().code(), link.clicks(), link.createdAt());
  }
}
