package dev.enlace.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.enlace.problem.Problem;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.beans.propertyeditors.CustomCollectionEditor;
import org.springframework.web.bind.WebDataBinder;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.InitBinder;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import org.springframework.web.util.UriComponentsBuilder;
import org.springframework.web.util.UriUtils;

/**
 * No query parameter is dropped silently, since a misspelt filter would give a plausible wrong
 * answer. A route refuses one that its method does not declare, or names it in a header if it was
 * released accepting it.
 */
@ControllerAdvice(basePackageClasses = QueryParameters.class)
class QueryParameters implements WebMvcConfigurer, HandlerInterceptor {
  static final String IGNORED = "Enlace-Ignored-Parameters";

  /** This list never grows. */
  static final Set<String> TOLERANT_ROUTES =
      Set.of(
          "POST /urls",
          "GET /urls",
          "GET /urls/{code}",
          "PATCH /urls/{code}",
          "DELETE /urls/{code}",
          "GET /urls/{code}/history",
          "GET /urls/{code}/stats",
          "GET /urls/{code}/qr",
          "GET /urls/{code}/analytics",
          "POST /api/batch",
          "GET /api/analytics",
          "GET /api/imports",
          "GET /api/imports/{id}",
          "GET /api/exports",
          "GET /api/keys",
          "POST /api/keys",
          "DELETE /api/keys/{id}",
          "GET /api/blocked-hosts",
          "POST /api/blocked-hosts",
          "DELETE /api/blocked-hosts/{host}",
          "GET /api/domains",
          "POST /api/domains",
          "PATCH /api/domains/{host}",
          "DELETE /api/domains/{host}");

  private static final int MOST_NAMED = 20;
  private static final int LONGEST_NAME = 60;

  private final Map<Method, List<String>> declared = new ConcurrentHashMap<>();

  /** A list is given by repeating its parameter. A comma is part of a value. */
  @InitBinder
  void keepCommas(WebDataBinder binder) {
    binder.registerCustomEditor(List.class, new CustomCollectionEditor(List.class));
  }

  @Override
  public void addInterceptors(InterceptorRegistry registry) {
    registry.addInterceptor(this);
  }

  @Override
  public boolean preHandle(
      HttpServletRequest request, HttpServletResponse response, Object handler) {
    String query = request.getQueryString();
    if (query == null
        || request.getDispatcherType() != DispatcherType.REQUEST
        || !(handler instanceof HandlerMethod method)
        || !method.getBeanType().getPackageName().equals(QueryParameters.class.getPackageName())) {
      return true;
    }
    List<String> known = declared.computeIfAbsent(method.getMethod(), QueryParameters::declaredBy);
    // Not the servlet's parameters, which would read a body that calls itself a form.
    List<String> unknown =
        UriComponentsBuilder.newInstance().query(query).build().getQueryParams().keySet().stream()
            .map(QueryParameters::decoded)
            // Spring takes tag[] for tag, as some clients write a list.
            .filter(name -> !known.contains(name.equals("tag[]") ? "tag" : name))
            .limit(MOST_NAMED)
            .toList();
    if (unknown.isEmpty()) {
      return true;
    }
    String route =
        request.getMethod().replace("HEAD", "GET")
            + " "
            + request.getAttribute(HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE);
    if (!TOLERANT_ROUTES.contains(route)) {
      throw Problem.unknownField(unknown.get(0), String.join(", ", known));
    }
    response.setHeader(
        IGNORED,
        unknown.stream()
            .map(name -> StringUtils.left(UriUtils.encode(name, UTF_8), LONGEST_NAME))
            .collect(Collectors.joining(", ")));
    return true;
  }

  private static String decoded(String name) {
    try {
      return UriUtils.decode(name, UTF_8);
    } catch (IllegalArgumentException e) {
      return name;
    }
  }

  private static List<String> declaredBy(Method method) {
    var names = new ArrayList<String>();
    for (Parameter parameter : method.getParameters()) {
      RequestParam one = parameter.getAnnotation(RequestParam.class);
      if (one != null) {
        names.add(one.name().isEmpty() ? parameter.getName() : one.name());
      } else if (parameter.isAnnotationPresent(ParameterObject.class)) {
        Stream.of(parameter.getType().getRecordComponents())
            .map(RecordComponent::getName)
            .forEach(names::add);
      }
    }
    return names;
  }
}
