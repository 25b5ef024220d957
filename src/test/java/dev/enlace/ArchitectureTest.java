package dev.enlace;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import jakarta.persistence.Entity;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.data.repository.Repository;

class ArchitectureTest {
  private static final List<String> FRONT_ENDS = List.of("redirect", "api", "console");
  private static final List<String> ORDER =
      List.of(
          "problem",
          "limit",
          "postgres",
          "redis",
          "code",
          "destination",
          "domain",
          "agent",
          "cache",
          "link",
          "click",
          "access",
          "transfer",
          "qr",
          "redirect",
          "api",
          "console");
  private static final JavaClasses MAIN = new ClassFileImporter().importPaths("target/classes");

  @Test
  void aPackageImportsOnlyThoseAboveItAndNeverAFrontEnd() {
    for (String name : ORDER) {
      String[] forbidden =
          ORDER.stream()
              .filter(
                  other ->
                      !other.equals(name)
                          && (ORDER.indexOf(other) > ORDER.indexOf(name)
                              || FRONT_ENDS.contains(other)))
              .map(other -> "dev.enlace." + other)
              .toArray(String[]::new);
      noClasses()
          .that()
          .resideInAPackage("dev.enlace." + name)
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(forbidden)
          .allowEmptyShould(true)
          .check(MAIN);
    }
  }

  @Test
  void everyPackageHasAPlaceInTheOrder() {
    classes()
        .that()
        .resideOutsideOfPackage("dev.enlace")
        .should()
        .resideInAnyPackage(ORDER.stream().map(name -> "dev.enlace." + name).toArray(String[]::new))
        .check(MAIN);
  }

  @Test
  void entitiesAndRepositoriesStayInTheirPackage() {
    classes()
        .that()
        .areAnnotatedWith(Entity.class)
        .or()
        .areAssignableTo(Repository.class)
        .should()
        .bePackagePrivate()
        .check(MAIN);
  }
}
