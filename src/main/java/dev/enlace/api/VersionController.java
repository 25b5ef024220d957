package dev.enlace.api;

import dev.enlace.startup.Version;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Server")
class VersionController {
  @Schema(name = "Version")
  record VersionJson(String version) {}

  @GetMapping("/api/version")
  @Operation(summary = "Read this node's version")
  VersionJson readVersion() {
    return new VersionJson(Version.CURRENT);
  }
}
