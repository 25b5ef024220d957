package dev.enlace.http.api.admin;

import dev.enlace.http.api.Items;
import dev.enlace.identity.account.Actor;
import dev.enlace.webhook.Deliveries;
import dev.enlace.webhook.Webhooks;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/webhooks")
@Tag(name = "Webhooks")
record WebhookController(Webhooks webhooks, Deliveries deliveries) {
  record Queued(long events) {}

  @PostMapping
  @ResponseStatus(HttpStatus.CREATED)
  @Operation(summary = "Add a webhook. Its secret is shown only in this answer")
  Webhooks.View createWebhook(Actor actor, @RequestBody Webhooks.NewWebhook request) {
    return webhooks.create(actor, request, null);
  }

  @GetMapping
  @Operation(summary = "List the webhooks")
  Items<Webhooks.View> listWebhooks(Actor actor) {
    return new Items<>(webhooks.list(actor));
  }

  @GetMapping("/{id}")
  @Operation(summary = "Read a webhook")
  Webhooks.View readWebhook(Actor actor, @PathVariable long id) {
    return webhooks.get(actor, id);
  }

  @PatchMapping("/{id}")
  @Operation(summary = "Change, disable or enable a webhook")
  Webhooks.View changeWebhook(
      Actor actor, @PathVariable long id, @RequestBody Webhooks.Patch patch) {
    return webhooks.change(actor, id, patch);
  }

  @DeleteMapping("/{id}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Remove a webhook, and the events that wait for it")
  void removeWebhook(Actor actor, @PathVariable long id) {
    webhooks.remove(actor, id);
  }

  @PostMapping("/{id}/test")
  @Operation(summary = "Send a test event, and wait for the receiver's answer")
  Deliveries.Delivery testWebhook(Actor actor, @PathVariable long id) {
    return deliveries.test(actor, id);
  }

  @GetMapping("/{id}/deliveries")
  @Operation(summary = "List the latest attempts, newest first")
  Deliveries.Page listDeliveries(
      Actor actor,
      @PathVariable long id,
      @RequestParam(required = false) @Nullable Integer limit,
      @RequestParam(required = false) @Nullable String cursor) {
    return deliveries.list(actor, id, limit, cursor);
  }

  @PostMapping("/{id}/deliveries/{delivery}/retry")
  @Operation(summary = "Send an attempt's event again, and wait for the receiver's answer")
  Deliveries.Delivery retryDelivery(
      Actor actor, @PathVariable long id, @PathVariable long delivery) {
    return deliveries.sendAgain(actor, id, delivery);
  }

  @PostMapping("/{id}/retry")
  @Operation(summary = "Make every event that has not arrived due again")
  Queued retryUndelivered(Actor actor, @PathVariable long id) {
    return new Queued(deliveries.sendUndelivered(actor, id));
  }
}
