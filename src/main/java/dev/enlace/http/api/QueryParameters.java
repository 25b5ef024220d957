package dev.enlace.http.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.enlace.platform.problem.Problem;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.beans.propertyeditors.CustomCollectionEditor;
import org.springframework.jdbc.support.JdbcUtils;
import org.springframework.web.bind.WebDataBinder;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.InitBinder;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import org.springframework.web.util.UriComponentsBuilder;
import org.springframework.web.util.UriUtils;

/**
 * Refuses a query parameter that a route's method does not declare. Dropping a misspelt one would
 * act on other links than the caller meant.
 */
@ControllerAdvice(basePackageClasses = QueryParameters.class)
class QueryParameters implements WebMvcConfigurer, HandlerInterceptor {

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
        || !method
            .getBeanType()
            .getPackageName()
            .startsWith(QueryParameters.class.getPackageName())) {
      return true;
    }
    List<String> known = declared.computeIfAbsent(method.getMethod(), QueryParameters::declaredBy);
    // Not the servlet's parameters, which would read a body that calls itself a form.
    for (String sent :
        UriComponentsBuilder.newInstance().query(query).build().getQueryParams().keySet()) {
      String name = decoded(sent);
      // Spring takes tag[] for tag, as some clients write a list.
      if (!known.contains(name.equals("tag[]") ? "tag" : name)) {
        throw Problem.unknownParameter(name, known);
      }
    }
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
            .map(field -> JdbcUtils.convertPropertyNameToUnderscoreName(field.getName()))
            .forEach(names::add);
      }
    }
    return names;
  }
}
