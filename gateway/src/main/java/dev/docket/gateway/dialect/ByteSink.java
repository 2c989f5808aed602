package dev.docket.gateway.dialect;

/** Takes bytes, which are valid only during the call. */
@FunctionalInterface
public interface ByteSink {
  void accept(byte[] bytes, int offset, int length);
}
