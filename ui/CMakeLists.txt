set(CMAKE_AUTOMOC ON)
tightrope_sources(sources .)
# An object library, so that the linker keeps the compiled resources.
add_library(tightrope-ui OBJECT ${sources})
tightrope_join_folders(tightrope-ui)
target_include_directories(tightrope-ui PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(tightrope-ui PUBLIC Tightrope::engine Qt6::Widgets Qt6::Charts Qt6::Svg)
# The window only draws; the engine does the computing.
target_compile_options(tightrope-ui PRIVATE $<$<CONFIG:Release>:-O1>)
target_precompile_headers(tightrope-ui PRIVATE ${TIGHTROPE_COMMON_HEADERS}
    <QAbstractTableModel> <QAction> <QApplication> <QBoxLayout> <QCheckBox> <QComboBox> <QDialog>
    <QDialogButtonBox> <QFileDialog> <QFormLayout> <QHeaderView> <QLabel> <QLineEdit> <QMenu>
    <QMouseEvent> <QPainter> <QPainterPath> <QPointer> <QPushButton> <QSlider> <QSpinBox>
    <QSplitter> <QTabWidget> <QTableWidget> <QTimer> <QToolButton> <QUndoStack>)

file(GLOB resources CONFIGURE_DEPENDS
    ${PROJECT_SOURCE_DIR}/resources/icons/* ${PROJECT_SOURCE_DIR}/resources/help/*)
set(listing "")
foreach(resource ${resources})
    file(RELATIVE_PATH alias ${PROJECT_SOURCE_DIR}/resources ${resource})
    string(APPEND listing "<file alias=\"${alias}\">${resource}</file>")
endforeach()
file(CONFIGURE OUTPUT resources.qrc CONTENT "<RCC><qresource>${listing}</qresource></RCC>")
qt6_add_resources(compiled_resources ${CMAKE_CURRENT_BINARY_DIR}/resources.qrc)
target_sources(tightrope-ui PRIVATE ${compiled_resources})
set_source_files_properties(${compiled_resources} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
