scoria_test(engine scoria_engine)
