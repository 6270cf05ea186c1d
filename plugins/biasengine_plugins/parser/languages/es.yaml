# Spanish. The word lists are model-labelled.
wh_words: que quien quienes cual cuales cuyo cuya cuyos cuyas
relatives: donde
head: first
adjectives: after
wants:
  human: quien quienes él ella
pronouns:
  masc-sing: él
  fem-sing: ella
  masc-plur: ellos
  fem-plur: ellas
  possessor: su sus
possessives: mi mis tu tus su sus nuestro nuestra nuestros nuestras vuestro vuestra vuestros vuestras cuyo cuya cuyos cuyas
determiners:
  definite: el la los las lo
  indefinite: un una unos unas otro otra otros otras
  demonstrative: este esta estos estas ese esa esos esas aquel aquella aquellos aquellas
  quantifier: todo toda todos todas cada algún alguna algunos algunas ningún ninguna varios varias
copulas: ser estar parecer
partitives: de
verbs:
  saying: >
    decir preguntar saber creer pensar explicar afirmar declarar anunciar añadir señalar indicar
    asegurar sugerir mostrar demostrar ver entender recordar decidir esperar querer considerar
  causing: significar hacer causar provocar permitir llevar suponer dar resultar impedir ayudar
classes:
  human: >
    yo tú él ella usted nosotros nosotras vosotros ellos ellas ustedes alguien nadie
    persona gente hombre mujer niño niña chico chica joven padre madre hijo hija hermano hermana
    esposo esposa marido tío tía abuelo abuela amigo amiga vecino vecina señor señora rey reina
    príncipe emperador presidente ministro gobernador alcalde líder jefe coronel general capitán
    soldado policía juez abogado médico doctor doctora enfermera paciente estudiante alumno alumna
    profesor profesora maestro maestra autor autora escritor escritora actor actriz director directora
    jugador trabajador empleado criado criada cliente ciudadano habitante miembro víctima testigo
    investigador experto candidato -ista -ólogo
  group: >
    grupo equipo familia empresa compañía gobierno organización partido comité consejo ejército
    comunidad sociedad población universidad escuela iglesia tribunal congreso banco
  place: >
    lugar zona región país estado ciudad pueblo provincia isla tierra mundo calle río mar montaña
    parque edificio casa habitación oficina tienda hotel hospital museo centro
  time: tiempo momento vez hora día noche semana mes año década siglo época periodo período
  quantity: número parte mayoría mitad resto serie tipo cantidad mucho muchos muchas pocos millón miles %
  abstract: -ción -sión -miento -dad -ismo -ncia -eza
