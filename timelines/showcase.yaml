shots:
  - {effect: sphere_field, duration: 8}
