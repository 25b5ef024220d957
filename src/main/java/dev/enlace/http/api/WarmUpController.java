package dev.enlace.http.api;

import dev.enlace.http.server.WarmUpRequests;
import dev.enlace.identity.account.Actor;
import dev.enlace.link.LinkService;
import dev.enlace.link.model.LinkJson;
import io.swagger.v3.oas.annotations.Hidden;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.node.ObjectNode;

/** Runs the code of a creation for the node's own warm-up. {@link ApiSecurity} keeps others out. */
@RestController
@Hidden
record WarmUpController(LinkService links, LinkRequests requests, LinkAnswers answers) {
  @PostMapping(
      path = WarmUpRequests.PATH,
      consumes = MediaType.APPLICATION_JSON_VALUE,
      produces = MediaType.APPLICATION_JSON_VALUE)
  ResponseEntity<LinkJson> rehearseCreation(Actor actor, @RequestBody ObjectNode body) {
    return answers.of(links.rehearseCreation(actor, requests.newLink(body)), null);
  }
}
