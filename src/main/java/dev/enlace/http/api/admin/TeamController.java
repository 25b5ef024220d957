package dev.enlace.http.api.admin;

import dev.enlace.http.api.Items;
import dev.enlace.identity.account.Actor;
import dev.enlace.identity.people.Teams;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/teams")
@Tag(name = "People")
record TeamController(Teams teams) {

  @GetMapping
  @Operation(summary = "List the teams with their members. An editor sees its own")
  Items<Teams.View> listTeams(Actor actor) {
    return new Items<>(teams.list(actor));
  }

  @PostMapping
  @ResponseStatus(HttpStatus.CREATED)
  @Operation(summary = "Make a team")
  Teams.View createTeam(Actor actor, @RequestBody Teams.Fields fields) {
    return teams.create(actor, fields);
  }

  @PatchMapping("/{team}")
  @Operation(summary = "Rename a team, or choose the group that fills it")
  Teams.View renameTeam(Actor actor, @PathVariable String team, @RequestBody Teams.Fields fields) {
    return teams.change(actor, team, fields);
  }

  @DeleteMapping("/{team}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Remove a team. Its links stay with their owners")
  void removeTeam(Actor actor, @PathVariable String team) {
    teams.remove(actor, team);
  }

  @PutMapping("/{team}/members/{name}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Put an account into a team")
  void addMember(Actor actor, @PathVariable String team, @PathVariable String name) {
    teams.addMember(actor, team, name);
  }

  @DeleteMapping("/{team}/members/{name}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Take an account out of a team")
  void removeMember(Actor actor, @PathVariable String team, @PathVariable String name) {
    teams.removeMember(actor, team, name);
  }
}
