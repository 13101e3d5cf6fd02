// A made-up recorder, for the README's example.

jlong Tape::append(const Event& event) {
  Lock lock(_mutex);
  _buffer.write<u8>(event.id());
  _buffer.write(event.payload());
  return _buffer.position();
}

void Tape::rewind() {
  Lock lock(_mutex);
  _buffer.flush();
  _buffer.seek(0);
  _events = 0;
}

size_t Tape::remaining() const {
  return _buffer.capacity() - _buffer.position();
}
