<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.docket</groupId>
    <artifactId>docket-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>docket-javaagent</artifactId>
  <description>Joins a run, re-routes a JVM's HTTP clients to it, and reports its tool calls.</description>
</project>
